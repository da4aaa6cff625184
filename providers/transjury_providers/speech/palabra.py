"""Palabra's speech translation. It takes a language pair, not an instruction, and has no memory."""

import asyncio
from contextlib import AsyncExitStack

import palabra_ai

from transjury_providers.errors import LostReplyError, ProviderError
from transjury_providers.speech.calls import SpokenCall, SpokenReply
from transjury_providers.speech.conversation import Conversation


class Palabra(Conversation):
    takes = frozenset({"voice"})

    async def _open(self, resources: AsyncExitStack, call: SpokenCall) -> None:
        self._api = palabra_ai.Palabra(self._endpoint.key)

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        if not (call.source_language and call.target_language):
            raise ProviderError("Palabra needs a sourceLanguage and a targetLanguage.")
        source = call.source_language.lower()
        target = call.target_language.lower()
        async with self._api.translation(source, target, voice_id=self._settings.voice) as session:
            # The translation starts to arrive while the input is still being sent.
            saying = asyncio.create_task(self._say(session, call, source))
            try:
                reply = await self._listen(session)
                await saying
            finally:
                saying.cancel()
        return reply

    async def _say(
        self, session: palabra_ai.TranslationSession, call: SpokenCall, source: str
    ) -> None:
        if call.audio:
            await session.send_pcm(call.audio.encode())  # at the pace of speech, as it must be
        else:
            await session.speak(call.text, source, translate=True)
        await session.end()

    async def _listen(self, session: palabra_ai.TranslationSession) -> SpokenReply:
        said: list[str] = []
        heard: list[str] = []
        async for event in session:
            session.raise_on_error(event)
            if isinstance(event, palabra_ai.StreamEnd):
                return SpokenReply(" ".join(said), heard=" ".join(heard) or None)
            if not (isinstance(event, palabra_ai.Transcript) and event.is_eos):
                continue  # audio, or a sentence that may still change
            if event.is_translation:
                self._note_output()
                said.append(event.text)
            else:
                heard.append(event.text)
        raise LostReplyError("Palabra closed the stream before the translation was complete.")
