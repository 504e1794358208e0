"""Answers n_obs rightly, but misbehaves as its argument says: on the case amazon, or throughout."""

import json
import os
import subprocess
import sys
import time

mode = sys.argv[1]
sys.stdout.reconfigure(write_through=False)


def say(id, values):
    print(json.dumps({id: values}), flush=True)


def start_child():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    with open("pids", "a") as file:
        print(os.getpid(), child.pid, file=file)


with open("starts", "a") as file:
    file.write("started\n")
if mode == "cannot-start":
    raise ImportError("no module named mylib")
if mode == "always-hangs":
    time.sleep(60)
if mode == "never-reads":
    say("ad-spend", {"n_obs": 10})
    sys.exit()
requests = [json.loads(line) for line in sys.stdin]
for request in reversed(requests) if mode == "at-the-end" else requests:
    id, answer = request["case"], {"n_obs": len(request["y"])}
    if mode == "crash-on-nist" and id.startswith("nist"):
        os._exit(3)
    if mode == "holds-back":
        if id == "amazon":
            os._exit(3)
        sys.stdout.write(json.dumps({id: answer}) + "\n")
        continue
    if id == "amazon":
        print("about to do amazon", file=sys.stderr, flush=True)
        if mode == "crash" or (mode == "crash-in-company" and len(requests) > 1):
            os.abort()
        elif mode == "silent":
            continue
        elif mode == "hang":
            start_child()
            time.sleep(60)
        elif mode in ("endless-lines", "endless-line", "endless-meta"):
            text = {"endless-lines": "again\n", "endless-line": "x" * 1000, "endless-meta": '{"meta": {"a": 1}}\n'}[
                mode
            ]
            for _ in range(10**6):
                sys.stdout.write(text)
            time.sleep(60)
        elif mode == "unknown-id":
            id = "amazing"
        elif mode == "misspelt":
            answer = {"n_ob": 17}
        elif mode == "twice":
            say(id, answer)
        elif mode == "rubbish":
            sys.stdout.buffer.write(b'\xff\xfe\x1b[2J rubbish\n{"half": \n[1]\n{"amazon": 1}\n')
        elif mode == "orphan":
            start_child()
    say(id, answer)
if mode == "exit-at-the-end":
    sys.exit("cannot clean up")
if mode == "hang-at-the-end":
    time.sleep(60)
