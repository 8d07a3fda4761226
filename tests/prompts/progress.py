"""Usage: python progress.py rich|tqdm STEPS

Draws a display of progress with a real library, one frame for each step.
"""

import sys


def with_rich(steps: int) -> None:
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn())
    with Progress(*columns, auto_refresh=False) as progress:
        tasks = [progress.add_task(f"job {number}", total=steps) for number in range(3)]
        for step in range(steps):
            for task in tasks:
                progress.advance(task)
            progress.refresh()
            if step == steps // 2:
                progress.console.print("half way")


def with_tqdm(steps: int) -> None:
    from tqdm import tqdm  # type: ignore[import-untyped]

    for part in tqdm(range(2), desc="outer", mininterval=0):
        for _ in tqdm(range(steps), desc="inner", mininterval=0, miniters=1, leave=False):
            pass
        tqdm.write(f"part {part}")


{"rich": with_rich, "tqdm": with_tqdm}[sys.argv[1]](int(sys.argv[2]))
print("done")
