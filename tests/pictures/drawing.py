"""Screenshots of an imaginary program, in Pillow's own font, which the network was not trained on."""

import io

from PIL import Image, ImageDraw, ImageFont

BOARD = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"
SCORE = 1320
"""T - W = 1364 for these tiles, so this is the score with 11 spawned 4s."""

LIGHT = {"page": "#faf8ef", "board": "#bbada0", "empty": "#cdc1b4", "text": "#504840", "level": 70}
DARK = {"page": "#101418", "board": "#252c33", "empty": "#39424b", "text": "#f0f0f0", "level": 32}


def write(image, middle, text, size, colour="#504840"):
    ImageDraw.Draw(image).text(middle, text, colour, ImageFont.load_default(size), "mm", stroke_width=size // 30)


def screenshot(board=BOARD, boxes=(("SCORE", SCORE), ("BEST", 2480)), theme=LIGHT, gap=12, show_empty=True):
    """The board fills 40 to 520 across and starts 160 down. Each of `boxes` is a label over its number."""
    rows = [row.split(",") for row in board.split("/")]
    pitch = (480 - gap) / len(rows[0])
    image = Image.new("RGB", (560, round(200 + gap + pitch * len(rows))), theme["page"])
    draw = ImageDraw.Draw(image)
    draw.rectangle((40, 160, 519, 159 + gap + pitch * len(rows)), theme["board"])
    for r, row in enumerate(rows):
        for c, tile in enumerate(row):
            left, top, side = 40 + gap + c * pitch, 160 + gap + r * pitch, pitch - gap
            colour = f"hsl({int(tile).bit_length() * 47 % 360}, 60%, {theme['level']}%)"
            if tile != "0" or show_empty:
                draw.rectangle((left, top, left + side - 1, top + side - 1), theme["empty"] if tile == "0" else colour)
            if tile != "0":
                write(
                    image,
                    (left + side / 2, top + side / 2),
                    tile,
                    round(side * min(0.45, 1.4 / len(tile))),
                    theme["text"],
                )
    for n, (label, number) in enumerate(boxes):
        draw.rectangle((40 + 165 * n, 60, 190 + 165 * n, 130), theme["empty"])
        write(image, (115 + 165 * n, 78), label, 16, theme["text"])
        write(image, (115 + 165 * n, 107), str(number), 26, theme["text"])
    return image


def encoded(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def smudged(image):
    """With a blot on the 32 of BOARD."""
    ImageDraw.Draw(image).ellipse((335, 445, 372, 480), "#504840")
    return image
