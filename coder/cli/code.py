"""`repcoder code`"""

from pathlib import Path
from typing import Annotated

import typer


def code(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.")],
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    coder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Code as a second coder, who sees none of the first's decisions.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="Listen on this port.")] = None,
) -> None:
    """Code the paper and plan the replication on a page in your browser.

    Example: repcoder code my-study
    """
    import contextlib
    import threading
    import webbrowser

    from coder.project import Study
    from coder.web.server import PageServer

    server = PageServer(Study(folder), coder=coder, port=port)
    typer.echo(server.address)
    typer.echo("The coding page is at this address. It saves as you go. Press Ctrl+C here to stop.", err=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run()
