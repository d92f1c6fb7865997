"""PromptORE's recipe (Genest et al. 2022) as a program: `RECORDS K [STRIDE]` prints JSON.

BERT in float32, the vector at the mask of `sentence head [MASK] tail.`, and k-means. Batches are
sorted by length, so that no time goes on padding. With a stride, only every such batch is read.
"""

import gzip
import json
import sys
import time

import numpy as np
import torch
from sklearn.cluster import KMeans
from transformers import AutoModel, AutoTokenizer

MODEL = "google-bert/bert-base-uncased"
BATCH_SIZE = 32


def main(path: str, k: str, stride: str = "1") -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
    prompts, classes = [], []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            for relation in record["relations"]:
                ends = (record["entities"][relation[end]] for end in ("head", "tail"))
                head, tail = (record["text"][end["start"] : end["end"]] for end in ends)
                prompts.append(f"{record['text']} {head} {tokenizer.mask_token} {tail}.")
                classes.append(relation["label"])
    inputs = tokenizer(prompts)["input_ids"]
    order = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
    # Whole batches are skipped, so that a sample is padded no more than the full set is.
    batches = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
    batches = batches[int(stride) // 2 :: int(stride)]
    started, vectors = time.process_time(), []
    with torch.inference_mode():
        for batch in batches:
            padded = tokenizer.pad({"input_ids": [inputs[i] for i in batch]}, return_tensors="pt")
            hidden = model(**padded).last_hidden_state
            vectors.append(hidden[padded["input_ids"] == tokenizer.mask_token_id].numpy())
    encoding = time.process_time() - started
    read = [index for batch in batches for index in batch]
    share = sum(len(inputs[index]) for index in read) / sum(map(len, inputs))
    labels = KMeans(int(k), random_state=0).fit_predict(np.concatenate(vectors))
    result = {
        "labels": labels.tolist(),
        "classes": [classes[index] for index in read],
        "seconds_skipped": encoding / share - encoding,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
