"""Time and peak memory of `handrail events import`, and whether time grows linearly.

    python benchmarks/importing.py [--rows 100000] [--formats csv xlsx] [--numbered]

Each import is the real command in a process of its own, into a new SQLite database. The same
file is then imported again, which matches every row against the events that are there. Last
comes a copy with one venue in ten corrected, under `--similar update`.
"""

import argparse
import csv
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

HEADER = ["活動名稱", "日期", "時間", "城市", "地點", "費用", "程度", "名額", "簡介"]
TOPICS = ["Python 讀書會", "資料視覺化工作坊", "Rust Night", "WebMCP 入門", "無障礙設計"]
SENTENCES = [
    "帶著筆電來，我們從零開始做一個小專案。",
    "Bring a laptop and a question.",
    "現場提供茶點，歡迎第一次參加的朋友。",
    "Short talks, then time to build together.",
    "講者會分享實際上線的經驗與踩過的坑。",
]
FIRST = datetime.fromisoformat("2031-01-01 09:00")


def records_of(count, numbered, corrected):
    pick = random.Random(1)
    yield ["id", *HEADER] if numbered else HEADER
    for number in range(count):
        start = FIRST + timedelta(days=pick.randrange(1000), minutes=30 * pick.randrange(24))
        floor = 3 if corrected and number % 10 == 0 else 2
        cells = [
            f"{pick.choice(TOPICS)} #{number}",
            start.date(),
            start.time(),
            pick.choice(["臺北", "台中", "高雄", "線上", "Berlin"]),
            f"第 {pick.randrange(50)} 教室, {floor} 樓",
            pick.choice(["免費", "NT$1,200", 300]),
            pick.choice(["入門", "中階", "進階"]),
            pick.randrange(10, 200),
            " ".join(pick.sample(SENTENCES, 3)),
        ]
        yield [number + 1, *cells] if numbered else cells


def write(path, count, numbered=False, corrected=False):
    records = records_of(count, numbered, corrected)
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(records)
        return
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in records:
        sheet.append(row)
    book.save(path)


def write_elsewhere(*arguments):
    """Because a child's peak memory starts at its parent's."""
    writer = multiprocessing.Process(target=write, args=arguments)
    writer.start()
    writer.join()


def run_import(path, expected, *options):
    """Seconds on the clock, seconds of processor time, and peak megabytes."""
    command = ["handrail", "events", "import", path, "--db", f"{path}.db", *options]
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.PIPE)
    printed = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status or expected not in printed:
        sys.exit(f"The import of {path.name} failed. {printed}")
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


def measure(count=100_000):
    """For the table of all benchmarks: a CSV file, and the same again."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "events.csv")
        write_elsewhere(path, count)
        return {
            f"Importing {count:,} rows": run_import(path, f"{count} new"),
            "Importing them again": run_import(path, f"{count} unchanged"),
        }


def rows(report):
    for name, (seconds, _, megabytes) in report.items():
        yield f"{name}, seconds", seconds, "≤", 60
        yield f"{name}, peak MB", megabytes, "≤", 500


def show(report):
    for name, (seconds, used, megabytes) in report.items():
        print(f"{name}: {seconds:.1f} s, {used:.1f} s of processor time, {megabytes:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--formats", nargs="+", choices=["csv", "xlsx"], default=["csv", "xlsx"])
    parser.add_argument("--numbered", action="store_true", help="give the rows IDs from 1")
    options = parser.parse_args()
    print(f"{'format':6} {'rows':>8} {'import':6} {'seconds':>8} {'cpu':>6} {'peak MB':>8}")
    for kind in options.formats:
        cpu = {}
        for count in (options.rows // 4, options.rows):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"events.{kind}")
                for attempt in ("first", "again", "edited"):
                    is_edited = attempt == "edited"
                    if attempt != "again":
                        write_elsewhere(path, count, options.numbered, is_edited)
                    similar = ["--similar", "update"] if is_edited else []
                    seconds, used, megabytes = run_import(path, "Imported", *similar)
                    cpu.setdefault(count, used)
                    figures = f"{seconds:8.1f} {used:6.1f} {megabytes:8.0f}"
                    print(f"{kind:6} {count:8,} {attempt:6} {figures}", flush=True)
        ratio = cpu[options.rows] / cpu[options.rows // 4]
        print(f"{kind}: 4 times the rows took {ratio:.1f} times the processor time")


if __name__ == "__main__":
    main()
