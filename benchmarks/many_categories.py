"""Time and memory of `train` for up to 1,000 categories over 20,000 documents, beside a plain tf-idf LinearSVC.

The documents are Reuters stories. No public set here has so many labels, so a category is a word of middling
frequency, and holds the stories that use it. Meaning is off: its cost depends on the documents, not the categories.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.categories import read, write
from searchapp.analysis import words
from searchapp.tagging.categories.peers import PLAIN, judge_by_peers

DOCUMENTS, SIZES = 20_000, (100, 300, 1000)


def main(data_sets: Path) -> None:
    stories = [story for story in read(data_sets / "reuters" / "all.jsonl.gz") if story["title"]][:DOCUMENTS]
    texts = [f"{story['title']} {story['text']}" for story in stories]
    used = [set(words(text)) for text in texts]
    frequent = sorted(word for word, n in Counter(w for some in used for w in some).items() if 20 <= n <= 200)
    chosen = random.Random(0).sample(frequent, max(SIZES))
    print(f"{len(stories):,} documents\nCategories  CPU seconds  Peak MB  Model MB  Plain SVM, CPU seconds")
    for size in SIZES:
        names = {word: f"c{number}" for number, word in enumerate(chosen[:size])}
        labelled = [
            story | {"labels": sorted(names[word] for word in some & names.keys())}
            for story, some in zip(stories, used, strict=True)
        ]
        with tempfile.TemporaryDirectory() as folder:
            file = write(Path(folder, "train.jsonl"), labelled, labels=True)
            command = [sys.executable, "-m", "searchapp", "--data", folder, "train", file]
            child = subprocess.Popen(
                command, env=os.environ | {"SEARCHAPP_MEANING": "false"}, stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit("Training failed.")
            model = Path(folder, "categories", "model.npz").stat().st_size
        started = time.process_time()
        list(judge_by_peers([PLAIN], texts, np.array([[word in some for word in names] for some in used]), texts[:1]))
        ours, plain = usage.ru_utime + usage.ru_stime, time.process_time() - started
        print(f"{size:10,}{ours:13.0f}{usage.ru_maxrss / 1024:9,.0f}{model / 2**20:10.0f}{plain:24.0f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
