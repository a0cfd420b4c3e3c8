"""A wrapper that keeps svm_classify open, and waits for each line's score before the next."""

import sys
from subprocess import PIPE, Popen

with Popen(["svm_classify", "-v", "0", "-", sys.argv[1], "-"], stdin=PIPE, stdout=PIPE) as process:
    for line in sys.stdin.buffer:
        process.stdin.write(line)
        process.stdin.flush()
        float(process.stdout.readline())
