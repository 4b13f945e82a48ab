"""Resumable downloads from huggingface.co.

`hf_hub_download` is not used: it discards a partial file when it is interrupted, and its headers describe the user's
environment. A request from here holds the URL, a byte range and a random request ID, and no token.
"""

from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

# A mirror may fetch the whole file before it responds, so users set timeouts of years. Sockets reject those.
MAX_TIMEOUT_S = 600

type DownloadProgress = Callable[[int, int], None]  # received bytes, total bytes; may raise to abort the download


class DownloadError(Exception):
    """The message is the cause, without a final full stop."""


def download_file(
    repository: str, filename: str, revision: str, size_bytes: int, target_path: Path, progress: DownloadProgress
) -> None:
    """Append to `target_path` until it holds `size_bytes`. The caller verifies the checksum.

    A dropped connection is retried as long as each attempt extends the file. After any exception the received bytes
    stay in `target_path`, and the next call requests only the remainder.
    """
    import httpx2
    from huggingface_hub import hf_hub_url
    from huggingface_hub.errors import OfflineModeIsEnabled

    url = hf_hub_url(repository, filename, revision=revision)
    with target_path.open("ab") as file:
        while (start_offset := file.tell()) < size_bytes:
            cause = f"the response ended before byte {size_bytes:,}"
            try:
                _append_response(url, file, size_bytes, progress)
            # The client raises `ValueError` or `ImportError` for a proxy URL that it does not support.
            except (httpx2.HTTPError, httpx2.InvalidURL, OfflineModeIsEnabled, ValueError, ImportError) as error:
                cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            if file.tell() <= start_offset:
                raise DownloadError(cause)


def _append_response(url: str, file: BinaryIO, size_bytes: int, progress: DownloadProgress) -> None:
    from huggingface_hub import constants, get_session

    timeout_s = min(max(constants.HF_HUB_ETAG_TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT), MAX_TIMEOUT_S)
    # A range of a compressed representation would not be a range of the file.
    headers = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
    with get_session().stream("GET", url, headers=headers, timeout=timeout_s) as response:
        if response.status_code == HTTPStatus.OK:  # the server ignored the range
            file.seek(0)
            file.truncate()
        elif response.status_code != HTTPStatus.PARTIAL_CONTENT:
            raise DownloadError(f"the server answered {response.status_code} {response.reason_phrase}")
        for chunk in response.iter_bytes():
            file.write(chunk)
            file.flush()
            if file.tell() > size_bytes:
                return
            progress(file.tell(), size_bytes)
