import numpy as np
import pytest
import soundfile

from tests.suites.cases import case, spoken, tone
from transjury_providers.speech.audio import read_audio


@pytest.mark.parametrize(
    ("name", "rate", "channels", "coding"),
    [
        ("a.wav", 8_000, 1, "PCM_U8"),
        ("a.wav", 44_100, 2, "PCM_16"),
        ("a.wav", 48_000, 6, "FLOAT"),
        ("a.wav", 24_000, 1, "PCM_32"),
        ("a.flac", 96_000, 2, "PCM_24"),
        ("a.flac", 22_050, 1, "PCM_16"),
    ],
)
def test_any_usual_recording_keeps_its_length_pitch_and_level(
    tmp_path, name, rate, channels, coding
):
    soundfile.write(tmp_path / name, np.tile(tone(2, rate)[:, None], channels), rate, coding)
    samples = np.frombuffer(read_audio(tmp_path / name).encode(), "<i2") / 32_768
    assert len(samples) == 48_000
    assert abs(samples - tone(2))[500:-500].max() < 0.02


def test_a_float_recording_that_is_too_loud_clips_and_does_not_wrap(tmp_path):
    soundfile.write(tmp_path / "a.wav", 4 * tone(), 24_000, "FLOAT")
    samples = np.frombuffer(read_audio(tmp_path / "a.wav").encode(), "<i2")
    assert (samples[tone() > 0.3] == 32_767).all()


@pytest.mark.parametrize(
    ("name", "make", "problem"),
    [
        ("a.wav", lambda path: path.write_text("words"), "not readable"),
        ("a.wav", lambda path: path.write_bytes(bytes(11 * 2**20)), "limit of 10 MB"),
        ("a.mp3", lambda path: path.touch(), "must be a WAV or FLAC"),
        ("a.wav", lambda path: soundfile.write(path, tone(), 24_000, format="AIFF"), "AIFF"),
        ("a.wav", lambda path: soundfile.write(path, tone(0.01), 24_000), "lasts 0.01 s"),
        ("a.flac", lambda path: soundfile.write(path, np.zeros(96_000), 100), "15 minutes"),
    ],
)
def test_a_bad_recording_is_named_by_validate_and_run(suite, server, name, make, problem):
    make(suite.path / name)
    suite.add(case(provider="openai", inputs=[spoken(name)]))
    for done in (suite.eval("validate"), suite.eval("run", env=server.environ)):
        assert done.exit_code == 1
        assert problem in done.output


def test_audio_for_a_chat_model_is_refused(suite):
    suite.record()
    suite.add(case(inputs=[spoken()]))
    assert "is called with text alone" in suite.eval("validate").stderr
