"""Rebuild the weights of the network that recognises whole cells. Needs PyTorch.

python bench/pictures/fonts.py FOLDER
PYTHONPATH=src:bench python -m pictures.train_tiles FOLDER --checkpoint FILE
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

from exact2048.pictures import shapes
from pictures.tiles import tiles

SEED = 2048
BATCH = 128
CHANNELS = (3, 16, 40, 48, 48)
HIDDEN = 80


class Network(nn.Module):
    """The twin of `shapes.recognise`. `check_export` holds them equal."""

    def __init__(self) -> None:
        super().__init__()
        self.image = nn.ModuleList(
            nn.Sequential(nn.Conv2d(a, b, size, stride, 1, bias=False), nn.BatchNorm2d(b))
            for a, b, (size, stride) in zip(CHANNELS, CHANNELS[1:], shapes.LAYERS, strict=False)
        )
        points = shapes.ROWS * shapes.COLUMNS // 64
        self.whole = nn.Sequential(nn.Linear(points * CHANNELS[-1], HIDDEN, bias=False), nn.BatchNorm1d(HIDDEN))
        self.answer = nn.Linear(HIDDEN, len(shapes.NUMBERS) + 2)

    def forward(self, views: torch.Tensor) -> torch.Tensor:
        x = views.permute(0, 3, 1, 2)
        for layer in self.image:
            x = layer(x).relu_()
        return self.answer(self.whole(x.permute(0, 2, 3, 1).flatten(1)).relu())


def train(cells: tuple[np.ndarray, ...], epochs: int, checkpoint: Path | None) -> Network:
    views, labels, hidden = map(torch.from_numpy, cells)
    model = Network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    steps = len(views) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=epochs * steps, pct_start=0.1)
    parts, done = {"model": model, "optimiser": optimiser, "schedule": schedule}, 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["epoch"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    for epoch in range(done + 1, epochs + 1):
        torch.manual_seed(SEED + epoch)
        losses = []
        for chosen in torch.randperm(len(views))[: steps * BATCH].view(steps, BATCH):
            gain = (0.8 + 0.4 * torch.rand(BATCH, 1, 1, 1)) / 24
            logits = model(views[chosen] * gain)
            loss = nn.functional.cross_entropy(logits[:, :-1], labels[chosen])
            loss = loss + 0.5 * nn.functional.binary_cross_entropy_with_logits(logits[:, -1], hidden[chosen].float())
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s of CPU", flush=True)
        if checkpoint:
            torch.save({"epoch": epoch} | {name: part.state_dict() for name, part in parts.items()}, checkpoint)
    return model.eval()


def export(model: Network, path: Path) -> None:
    """Each normalisation is folded into the layer before it."""
    arrays = {"answer": model.answer.weight, "answer_bias": model.answer.bias}
    for name, (layer, norm) in [*((f"image{n}", pair) for n, pair in enumerate(model.image)), ("whole", model.whole)]:
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        arrays[name] = layer.weight.flatten(1) * gain[:, None]
        arrays[f"{name}_bias"] = norm.bias - norm.running_mean * gain
    np.savez_compressed(path, **{name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()})


def check_export(model: Network, views: np.ndarray) -> None:
    expected = model(torch.from_numpy(views))[:, :-1].softmax(1).detach().numpy()
    np.testing.assert_allclose(shapes.recognise(list(views))[0], expected, atol=0.02)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--cells", type=int, default=280_000)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--checkpoint", type=Path, help="a file from which a stopped run goes on")
    options = parser.parse_args()
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cells = tiles(options.fonts, options.cells, SEED)
    print(f"{options.cells:,} cells drawn, {time.process_time():.0f} s of CPU", flush=True)
    model = train(cells, options.epochs, options.checkpoint)
    export(model, Path(shapes.__file__).with_name("tiles.npz"))
    check_export(model, cells[0][:50] / np.float32(24))


if __name__ == "__main__":
    main()
