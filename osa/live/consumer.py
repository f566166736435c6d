"""The preview's WebSocket. A newer request cancels the older, and nothing is computed on the event loop."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import connections

from osa.accounts.sockets import socket_user
from osa.engine.declarations import declared
from osa.engine.durations import SECOND
from osa.engine.problems import Problem
from osa.eventlog.database import now
from osa.eventlog.notices import Watch, patience
from osa.live.answers import Answers, message, outline_message
from osa.live.requests import REQUESTS, PreviewRequest, Question
from osa.runtime.drafts import Draft

GAP_SECONDS = 0.25  # between messages
REST_FACTOR = 3  # a live preview rests this many times as long as it has worked, if that is longer
RETRY_SECONDS = 2  # for a source that is not there yet
MAX_MESSAGE = 2 * 2**20
MAX_WAITING = 16  # questions
UNAUTHORIZED = 4401

logger = logging.getLogger(__name__)
_outlining = ThreadPoolExecutor(4, "outline")
T = TypeVar("T")


class PreviewConsumer(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self._answers = Answers()
        self._thread = ThreadPoolExecutor(1, "preview")
        self._following: asyncio.Task[None] | None = None
        self._asking: list[asyncio.Task[Any]] = []
        self._has_history = asyncio.Event()
        self._has_history.set()
        self._signed_in = False

    async def connect(self) -> None:
        self._signed_in = await socket_user(self.scope) is not None
        await self.accept()  # only then can the browser be told why it is closed
        if not self._signed_in:
            await self.close(UNAUTHORIZED)

    async def disconnect(self, code: int) -> None:
        for task in filter(None, [self._following, *self._asking]):
            task.cancel()
        self._thread.submit(connections.close_all)
        self._thread.shutdown(wait=False)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._signed_in:
            return
        sent: Any = None
        try:
            sent = _parsed(text_data or "")
            request = declared("request", REQUESTS, sent)
        except Problem as problem:
            number = sent.get("request") if isinstance(sent, dict) else None
            await self._report(number if isinstance(number, int) else None, problem)
            return
        if isinstance(request, PreviewRequest):
            if self._following:
                self._following.cancel()
            self._has_history.clear()
            self._following = asyncio.create_task(self._preview(request))
        else:
            self._asking = [task for task in self._asking if not task.done()]
            if len(self._asking) >= MAX_WAITING:
                self._asking.pop(0).cancel()
            self._asking.append(asyncio.create_task(self._reporting(request.request, partial(self._answer, request))))

    async def _answer(self, question: Question) -> None:
        await self._has_history.wait()
        await self.send(await self._work(self._answers.answer, question))

    async def _preview(self, request: PreviewRequest) -> None:
        while True:
            problem = await self._reporting(request.request, partial(self._follow, request))
            self._has_history.set()
            if problem is None or problem.path != ("source",):
                return
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self, request: PreviewRequest) -> None:
        loop, news, afresh = asyncio.get_running_loop(), asyncio.Event(), False
        with Watch(partial(loop.call_soon_threadsafe, news.set)) as watch:
            while True:
                draft = await loop.run_in_executor(
                    _outlining, Draft.of, request.source, request.stages, request.time_zone
                )
                watch.follow(draft.seen)
                await self.send(outline_message(request, draft))
                await self._work(partial(self._answers.begin, afresh=afresh), request, draft)
                await self._catch_up()
                await self._stream(request, news)
                afresh = True

    async def _stream(self, request: PreviewRequest, news: asyncio.Event) -> None:
        """Sends results as they come. A slow client holds up only its own preview, which then takes more at once."""
        began = time.monotonic()
        while await self._work(self._answers.follow):
            await self._catch_up()
            text, again_at = await self._work(self._answers.results, request)
            self._has_history.set()
            worked = time.monotonic() - began
            if text:
                await self.send(text)
                await asyncio.sleep(max(GAP_SECONDS, REST_FACTOR * worked))
            with suppress(TimeoutError):
                async with asyncio.timeout(patience(None if again_at is None else (again_at - now()) / SECOND)):
                    await news.wait()
            news.clear()
            began = time.monotonic()

    async def _catch_up(self) -> None:
        while await self._work(self._answers.step):  # a newer request cancels it between two steps
            pass

    async def _work(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    async def _reporting(self, number: int, work: Callable[[], Coroutine[Any, Any, None]]) -> Problem | None:
        try:
            await work()
        except Problem as problem:
            return await self._report(number, problem)
        except asyncio.CancelledError:
            raise
        except BaseException:  # a panic in Polars is no Exception
            logger.exception("A preview failed")
            fault = "The preview stopped on a fault in the program, which the server's log describes."
            return await self._report(number, Problem(fault, code="server_error"))
        return None

    async def _report(self, number: int | None, problem: Problem) -> Problem:
        await self.send(message("error", number, {"problem": problem.as_json()}))
        return problem


def _parsed(text: str) -> Any:
    if len(text) > MAX_MESSAGE:
        raise Problem(f"A message has at most {MAX_MESSAGE:,} characters.", code="limit")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Problem("The message is not JSON.") from None
