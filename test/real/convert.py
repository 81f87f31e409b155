"""Converts a Llama or BERT model from Hugging Face's files to GGUF: convert.py <folder> <output.gguf>

llama.cpp's packages ship no converter, and the one in its repository needs PyTorch.
"""

import base64
import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from gguf import GGMLQuantizationType as Precision


def read_json(file: Path) -> dict:
    return json.loads(file.read_text(encoding="utf-8"))


def read_tensors(folder: Path) -> dict[str, np.ndarray]:
    tensors = {}
    for name, tensor in sorted(safetensors.deserialize((folder / "model.safetensors").read_bytes())):
        if name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        if tensor["dtype"] == "BF16":
            # NumPy has no bfloat16, which is the upper half of a float32.
            values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        else:
            values = np.frombuffer(tensor["data"], {"F32": np.float32, "F16": np.float16}[tensor["dtype"]])
        tensors[name] = values.reshape(tensor["shape"])
    return tensors


def add_tokens(writer: gguf.GGUFWriter, config: dict, tokenizer: dict, tokens: list[str]) -> int:
    """Returns how many unused tokens it added: some models have more rows of embeddings than tokens."""
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    types = [gguf.TokenType.CONTROL if at in special else gguf.TokenType.NORMAL for at in range(len(tokens))]
    unused = [f"[PAD{at}]" for at in range(len(tokens), config["vocab_size"])]
    writer.add_token_list(tokens + unused)
    writer.add_token_types(types + [gguf.TokenType.UNUSED] * len(unused))
    return len(unused)


def in_order(vocabulary: dict[str, int]) -> list[str]:
    return sorted(vocabulary, key=vocabulary.__getitem__)


def add_wordpiece(writer: gguf.GGUFWriter, config: dict, tokenizer: dict) -> None:
    vocabulary = tokenizer["model"]["vocab"]

    # WordPiece marks the pieces that continue a word. llama.cpp marks those that start one.
    def marked(token: str) -> str:
        if token.startswith("[") and token.endswith("]"):
            return token
        return token[2:] if token.startswith("##") else f"▁{token}"

    writer.add_tokenizer_model("bert")
    add_tokens(writer, config, tokenizer, [marked(token) for token in in_order(vocabulary)])
    writer.add_bos_token_id(vocabulary["[CLS]"])
    writer.add_sep_token_id(vocabulary["[SEP]"])
    writer.add_unk_token_id(vocabulary["[UNK]"])


def add_unigram(writer: gguf.GGUFWriter, config: dict, tokenizer: dict) -> None:
    tokens, scores = map(list, zip(*tokenizer["model"]["vocab"]))
    writer.add_tokenizer_model("t5")
    unused = add_tokens(writer, config, tokenizer, tokens)
    writer.add_token_scores(scores + [0.0] * unused)
    writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(tokens.index("<s>"))
    writer.add_eos_token_id(tokens.index("</s>"))
    writer.add_pad_token_id(tokens.index("<pad>"))
    writer.add_unk_token_id(tokenizer["model"]["unk_id"])
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def describe_bert(writer: gguf.GGUFWriter, folder: Path, config: dict, tokenizer: dict) -> None:
    if not read_json(folder / "1_Pooling/config.json")["pooling_mode_mean_tokens"]:
        sys.exit(f"{folder} does not pool by the mean, which is all that this converter writes.")
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_causal_attention(False)
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_token_type_count(config["type_vocab_size"])
    {"WordPiece": add_wordpiece, "Unigram": add_unigram}[tokenizer["model"]["type"]](writer, config, tokenizer)


def describe_llama(writer: gguf.GGUFWriter, folder: Path, config: dict, tokenizer: dict) -> None:
    if [step["type"] for step in tokenizer["pre_tokenizer"].get("pretokenizers", [])] != ["Digits", "ByteLevel"]:
        sys.exit(f"{folder} does not split text as SmolLM does, which is all that this converter writes.")
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    add_tokens(writer, config, tokenizer, in_order(tokenizer["model"]["vocab"]))
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def paired_for_rope(name: str, values: np.ndarray, config: dict) -> np.ndarray:
    """Transformers rotates a head's two halves against each other, and llama.cpp its neighbours."""
    heads = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}.get(name.split(".")[-2])
    if heads is None:
        return values
    return values.reshape(config[heads], 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)


def convert(folder: Path, output: Path) -> None:
    config = read_json(folder / "config.json")
    # With 8 bits a processor writes text several times faster. Embeddings keep 16, since thresholds are set on them.
    architecture, describe, precision = {
        "llama": (gguf.MODEL_ARCH.LLAMA, describe_llama, Precision.Q8_0),
        "bert": (gguf.MODEL_ARCH.BERT, describe_bert, Precision.F16),
    }[config["model_type"]]
    writer = gguf.GGUFWriter(output, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    describe(writer, folder, config, read_json(folder / "tokenizer.json"))

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, values in read_tensors(folder).items():
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        # llama.cpp adds these to activations, which it can do only in float32.
        is_added = values.ndim == 1 or target.startswith(("position_embd", "token_types"))
        stored = Precision.F32 if is_added else precision
        writer.add_tensor(target, gguf.quantize(paired_for_rope(name, values, config), stored), raw_dtype=stored)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
