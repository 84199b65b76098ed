"""scikit-learn's logistic regression, in a process of its own, since it is installed apart.

It is given a file of arrays, and prints a line for each setting: its processor seconds and its
accuracy on dev.
"""

import json
import sys
import time

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def main() -> None:
    arrays = dict(np.load(sys.argv[1]))
    train, dev = (arrays[name].astype(np.float32) for name in ("train", "dev"))
    LogisticRegression().fit(train[:300], arrays["train_labels"][:300])  # to set itself up
    for options in json.loads(sys.argv[2]):
        model = make_pipeline(StandardScaler(), LogisticRegression(**options))
        started = time.process_time()
        model.fit(train, arrays["train_labels"])
        seconds = time.process_time() - started
        print(json.dumps([seconds, model.score(dev, arrays["dev_labels"])]), flush=True)


if __name__ == "__main__":
    main()
