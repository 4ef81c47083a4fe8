"""Rebuild the weights of the network that reads pictures. Needs PyTorch, and takes about 15 minutes on one core.

python bench/pictures/fonts.py FOLDER
PYTHONPATH=src:bench python -m pictures.train FOLDER
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

from exact2048.pictures import network
from pictures.samples import ALPHABET, samples

SEED = 2048
BATCH = 48
CHANNELS = 112


class Network(nn.Module):
    """The twin of `network._run`. `check_export` holds them equal."""

    def __init__(self) -> None:
        super().__init__()
        self.image = nn.ModuleList(
            nn.Sequential(nn.Conv2d(a, b, 3, padding=1, bias=False), nn.MaxPool2d(pool), nn.BatchNorm2d(b))
            for a, b, pool in [(1, 16, (2, 2)), (16, 32, (2, 1))]
        )
        self.line = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(CHANNELS if n else 8 * network.HEIGHT, CHANNELS, (1, 3), 1, (0, d), (1, d), bias=False),
                nn.BatchNorm2d(CHANNELS),
            )
            for n, d in enumerate(network.DILATIONS)
        )
        self.signs = nn.Linear(CHANNELS, len(ALPHABET) + 1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        for layer in self.image:
            x = layer(x).relu()
        x = x.permute(0, 3, 2, 1).flatten(2)[:, None].permute(0, 3, 1, 2)
        for n, layer in enumerate(self.line):
            x = x + layer(x).relu() if n else layer(x).relu()
        return self.signs(x[:, :, 0].permute(2, 0, 1)).log_softmax(2)


def batches(lines: list[tuple[np.ndarray, str]], rng: random.Random):
    """Lines of like width together. Few distinct widths keep PyTorch's convolutions fast."""
    order = sorted(lines, key=lambda line: line[0].shape[1] + rng.uniform(0, 10))
    groups = [order[n : n + BATCH] for n in range(0, len(order) - BATCH + 1, BATCH)]
    rng.shuffle(groups)
    for group in groups:
        width = -(-max(line.shape[1] for line, _ in group) // 8) * 8
        images = np.zeros((BATCH, 1, network.HEIGHT, width), np.float32)
        for image, (line, _) in zip(images, group, strict=True):
            left = rng.randint(0, width - line.shape[1])
            image[0, :, left : left + line.shape[1]] = (line / np.float32(255)) ** rng.uniform(0.65, 1.5)
        yield torch.from_numpy(images), [text for _, text in group]


def train(lines: list[tuple[np.ndarray, str]], epochs: int) -> Network:
    rng, model = random.Random(SEED), Network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    steps = epochs * (len(lines) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps, pct_start=0.1)
    for epoch in range(1, epochs + 1):
        losses = []
        for images, texts in batches(lines, rng):
            chances = model(images)
            signs = torch.tensor([ALPHABET.index(sign) + 1 for text in texts for sign in text])
            lengths = [len(chances)] * BATCH, [len(text) for text in texts]
            loss = nn.functional.ctc_loss(chances, signs, *lengths, zero_infinity=True)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s of CPU", flush=True)
    return model.eval()


def export(model: Network, path: Path) -> None:
    """Each normalisation is folded into the convolution before it. Its gains are positive, so pooling commutes."""
    arrays = {"signs": model.signs.weight, "signs_bias": model.signs.bias}
    for name, layers in [("image", model.image), ("line", model.line)]:
        for n, (convolution, *_, norm) in enumerate(layers):
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            arrays[f"{name}{n}"] = convolution.weight.permute(0, 2, 3, 1).flatten(1) * gain[:, None]
            arrays[f"{name}{n}_bias"] = norm.bias - norm.running_mean * gain
    halves = {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}
    np.savez_compressed(path, alphabet=np.array([ord(sign) for sign in ALPHABET], np.int32), **halves)


def check_export(model: Network, lines: list[tuple[np.ndarray, str]]) -> None:
    strip = np.hstack([line for line, _ in lines]).astype(np.float32) / 255
    expected = model(torch.from_numpy(strip)[None, None]).exp()[:, 0].detach().numpy()
    np.testing.assert_allclose(network._run(strip), expected, atol=0.02)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--lines", type=int, default=120_000)
    parser.add_argument("--epochs", type=int, default=4)
    options = parser.parse_args()
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    lines = samples(options.fonts, options.lines, SEED)
    print(f"{len(lines):,} lines drawn, {time.process_time():.0f} s of CPU", flush=True)
    model = train(lines, options.epochs)
    export(model, Path(network.__file__).with_name("weights.npz"))
    check_export(model, lines[:50])


if __name__ == "__main__":
    main()
