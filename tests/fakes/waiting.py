import asyncio
import inspect


async def until(condition, patience=60):
    """The first true value of a condition, which may be async."""
    async with asyncio.timeout(patience):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.01)
