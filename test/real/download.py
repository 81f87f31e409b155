"""Fetches from the Hugging Face hub what convert.py reads, and prints its folder: download.py <model>"""

import sys

from huggingface_hub import snapshot_download

FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "1_Pooling/config.json"]

print(snapshot_download(sys.argv[1], allow_patterns=FILES))
