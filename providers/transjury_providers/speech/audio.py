"""Recordings, read as 24 kHz mono and written in whatever form a protocol takes."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from transjury_providers.errors import ProviderError

RATE = 24_000
MAX_MINUTES = 15  # a small FLAC file can hold hours of silence
_SHORTEST_SECONDS = 0.1  # Realtime commits nothing shorter
_CONTAINERS = ("WAV", "WAVEX", "RF64", "FLAC")


@dataclass(frozen=True, eq=False)
class Audio:
    """A recording, as mono samples at `RATE`."""

    samples: NDArray[np.float32]

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    def then_silence(self, seconds: float) -> "Audio":
        """Return the recording with silence added at its end."""
        return Audio(np.pad(self.samples, (0, round(seconds * RATE))))

    def encode(self, rate: int = RATE, coding: str = "PCM_16", container: str = "RAW") -> bytes:
        """Return the recording as bytes. `coding` and `container` are libsndfile's names."""
        samples = np.clip(soxr.resample(self.samples, RATE, rate), -1, 1)
        encoded = io.BytesIO()
        order = "LITTLE" if container == "RAW" else "FILE"
        soundfile.write(encoded, samples, rate, coding, order, container)
        return encoded.getvalue()


def read_audio(path: Path) -> Audio:
    """Read a WAV or FLAC file. Raises `ProviderError` if it is neither, or is out of limits."""
    try:
        with soundfile.SoundFile(path) as file:
            _check_format_and_length(path, file)
            resampler = soxr.ResampleStream(file.samplerate, RATE, 1)
            # In blocks, so that memory follows the result and not the file's rate and channels.
            blocks = file.blocks(file.samplerate, dtype="float32", always_2d=True)
            pieces = [resampler.resample_chunk(block.mean(axis=1)) for block in blocks]
    except soundfile.LibsndfileError as error:
        raise ProviderError(f"{path}: not readable as WAV or FLAC: {error.error_string}") from None
    pieces.append(resampler.resample_chunk(np.zeros(0, np.float32), last=True))
    return Audio(np.concatenate(pieces))


def _check_format_and_length(path: Path, file: soundfile.SoundFile) -> None:
    if file.format not in _CONTAINERS:
        raise ProviderError(f"{path}: holds {file.format} audio, not WAV or FLAC")
    seconds = file.frames / file.samplerate
    if not _SHORTEST_SECONDS <= seconds <= MAX_MINUTES * 60:
        raise ProviderError(
            f"{path}: lasts {seconds:,.2f} s; the limits are {_SHORTEST_SECONDS} s "
            f"and {MAX_MINUTES} minutes"
        )
