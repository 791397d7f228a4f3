"""Run coroutines side by side."""

import asyncio
from collections.abc import Coroutine
from typing import Any


async def until_one_ends(*work: Coroutine[Any, Any, object]) -> None:
    """Then cancel the rest. An error is raised as it is, where a task group would wrap it."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        # Again and again, because nats-py swallows a cancellation that meets a reply.
        while running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=0.5)
        errors = {task: task.exception() for task in tasks if not task.cancelled()}
    for task in done:
        if error := errors.get(task):
            raise error
