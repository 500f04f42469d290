"""What labelling photographs costs, beside the bare encoder.

python benchmarks/labels.py PHOTOS [INVENTORY ...]
"""

import subprocess
import sys
import time

from pipeline_pkg.config.loading import load_preset

BARE_ENCODER = """
import sys, torch
from pathlib import Path
from PIL import Image
from transformers import AutoModel, AutoProcessor
name, revision = sys.argv[1].split("@")
model = AutoModel.from_pretrained(name, revision=revision).eval()
processor = AutoProcessor.from_pretrained(name, revision=revision)
files = sorted(Path(sys.argv[2]).glob("*.jpg"))
with torch.inference_mode():
    for start in range(0, len(files), 8):
        images = [Image.open(file).convert("RGB") for file in files[start : start + 8]]
        model.get_image_features(**processor(images=images, return_tensors="pt"))
"""


def timed(title, *arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    print(f"{title}: {time.perf_counter() - start:.1f} s", flush=True)


def main(photos, *inventories):
    timed("bare encoder", "-c", BARE_ENCODER, load_preset("demo")["vision"]["model"], photos)
    for inventory in [None, *inventories]:
        options = ["--inventory", inventory] if inventory else []
        timed(inventory or "default", "-m", "pipeline_pkg", "label", photos, *options)


if __name__ == "__main__":
    main(*sys.argv[1:])
