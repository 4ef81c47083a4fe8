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


def terminal(board, empty=".", frame=False):
    """Bare numbers, lined up on the right, as a terminal prints them."""
    image = Image.new("RGB", (640, 360), "black")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    draw.text((60, 30), f"Score: {SCORE}", "white", font)
    for r, row in enumerate(board.split("/")):
        for c, tile in enumerate(row.split(",")):
            draw.text((120 + 70 * c, 130 + 40 * r), empty if tile == "0" else tile, "white", font, "rs")
    if frame:
        draw.rectangle((66, 92, 350, 272), outline="white")
    return image


ORIGINAL = {0: "#cdc1b4", 2: "#eee4da", 4: "#ede0c8", 8: "#f2b179", 16: "#f59563", 32: "#f67c5f", 64: "#f65e3b"}
ORIGINAL |= {128: "#edcf72", 256: "#edcc61", 8192: "#3c3a32"}
ENDED = "2,4,8,2/8,64,4,16/4,8,16,2/32,64,128,256"
ENDED_SCORE = 3384
"""T - W = 3484 for these tiles, so this is the score with 25 spawned 4s."""


def phone(board=ENDED, shown=None, score=ENDED_SCORE, won=False, colours=ORIGINAL, veil=0.5, drop=0):
    """The original's layout on a phone, with its message over the second row and a button over the third.

    The tiles have the colours of `board` and the numbers of `shown`. A point is two pixels.
    `veil` is how much the sheet under the message hides, and `drop` moves the message down.
    """
    image = Image.new("RGB", (640, 800), "#faf8ef")
    draw = ImageDraw.Draw(image)
    draw.rectangle((340, 60, 600, 170), "#bbada0")
    write(image, (470, 88), "SCORE", 26, "#eee4da")
    write(image, (470, 135), str(score), 50, "white")
    draw.rectangle((40, 200, 599, 759), "#bbada0")
    tiles, numbers = (text.replace("/", ",").split(",") for text in (board, shown or board))
    for n, (tile, number) in enumerate(zip(map(int, tiles), numbers, strict=True)):
        left, top = 60 + n % 4 * 135, 220 + n // 4 * 135
        draw.rectangle((left, top, left + 114, top + 114), colours[tile])
        size = 70 if tile < 128 else 50 if tile < 1024 else 20
        write(image, (left + 57, top + 57), number if tile else "", size, "#776e65" if tile < 8 else "#f9f6f2")
    sheet, words, colour = ("#edc22e", "You win!", "#f9f6f2") if won else ("#eee4da", "Game over!", "#776e65")
    place = (40, 200, 600, 760)
    image.paste(Image.blend(image.crop(place), Image.new("RGB", (560, 560), sheet), veil), place)
    write(image, (320, 410 + drop), words, 60, colour)
    draw.rectangle((220, 500 + drop, 438, 580 + drop), "#8f7a66")
    write(image, (329, 540 + drop), "Try again", 36, "#f9f6f2")
    return image
