"""Charts as files, rendered by the Chrome or Chromium on this machine."""

from functools import cache
from typing import Any

from workbench import limits
from workbench.core.errors import TooLarge, WorkbenchError

_PRINT_ZOOM = 3


@cache
def has_chrome() -> bool:
    """Whether charts can be rendered here."""
    from choreographer.browsers import Chromium

    return bool(Chromium.find_browser(skip_local=False))


def chart_bytes(chart: Any, ending: str, width: int, height: int) -> bytes:
    import kaleido
    from kaleido.errors import BrowserFailedError, ChromeNotFoundError

    scale = _PRINT_ZOOM if ending == ".png" else 1
    options = {"format": ending[1:], "width": width, "height": height, "scale": scale}
    settings = {"mathjax": False, "timeout": limits.SOLVER_SECONDS}
    try:
        return bytes(kaleido.calc_fig_sync(chart, options, kopts=settings))
    except TimeoutError:
        raise TooLarge(
            "The figure could not be rendered within workbench.limits.SOLVER_SECONDS. Draw less."
        ) from None
    except (BrowserFailedError, ChromeNotFoundError) as error:
        raise WorkbenchError(
            "Saving a chart or a PDF needs Chrome or Chromium, and none could be started on this "
            "machine. Install one, or run plotly_get_chrome."
        ) from error
