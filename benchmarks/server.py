"""`skyenv serve` on one core, with its clients on another."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import typer
from report import table


class Client:
    def __init__(self, port: int) -> None:
        self.connection, self.waits = HTTPConnection("127.0.0.1", port), []

    def post(self, path: str, body: dict) -> dict:
        began = time.perf_counter()
        content = json.dumps(body).encode()
        self.connection.request("POST", path, content, {"Content-Type": "application/json"})
        answer = self.connection.getresponse()
        read = json.loads(answer.read())
        assert answer.status < 300, read
        self.waits.append(time.perf_counter() - began)
        return read


def decide(client: Client, number: int, *, times: int) -> None:
    question = client.post("/battles", {"scenario": "open-skies", "seed": number})["question"]
    query = {"situation": question["situation"], "legal": [o["order"] for o in question["orders"]]}
    for _ in range(times):
        client.post("/captains/admiral/decide", query)


def fight(client: Client, number: int, *, opponent: str) -> None:
    luck = random.Random(number)
    view = client.post("/battles", {"scenario": "blockade", "opponent": opponent, "seed": number})
    while question := view["question"]:
        order = {"turn": view["turn"], "order": luck.choice(question["orders"])["order"]}
        view = client.post(f"/battles/{view['id']}/orders", order)


def row(port: int, name: str, work, count: int) -> list[str]:
    clients, began = [Client(port) for _ in range(count)], time.perf_counter()
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(work, clients, range(count)))
    seconds, waits = time.perf_counter() - began, [w for each in clients for w in each.waits]
    percentiles = statistics.quantiles(waits, n=100)
    figures = f"{len(waits) / seconds:,.0f}", *(f"{1000 * percentiles[n]:.1f}" for n in (49, 98))
    return [name, str(count), f"{len(waits):,}", *figures]


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[-1:])
    command = [Path(sys.executable).with_name("skyenv"), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            os.sched_setaffinity(0, cores[:1])
            found = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stderr)
            port = int(next(filter(None, found))[1])
            loads = (
                ("decisions by admiral", partial(decide, times=5000), 1),
                ("decisions by admiral", partial(decide, times=1000), 16),
                ("whole battles against admiral", partial(fight, opponent="admiral"), 200),
                ("whole battles against search", partial(fight, opponent="search"), 20),
            )
            headings = "load", "clients at once", "requests", "a second", "median ms", "99% ms"
            table("One core", headings, (row(port, *load) for load in loads))
            peak = re.search("VmHWM:(.*)kB", Path(f"/proc/{server.pid}/status").read_text())[1]
            print(f"\nPeak memory: {int(peak) * 1024 / 1e6:.0f} MB")
        finally:
            server.terminate()


if __name__ == "__main__":
    typer.run(main)
