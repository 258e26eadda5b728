"""docmining serve"""

import threading

import click

from docmining.cli.interrupts import stop_repeating

_USUAL_PORT = 8000


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {_USUAL_PORT}, or the next free one]")
@click.option("--data", metavar="DIR", help="Where collections are kept. [default: your data folder]")
@click.option("--token", envvar="DOCMINING_TOKEN", help="The access token. [default: one kept in the data folder]")
@click.option("--no-browser", is_flag=True, help="Print the link without opening it.")
@click.option("--allow-private-urls", is_flag=True, help="Also fetch links to this computer and its local network.")
def command(
    host: str, port: int | None, data: str | None, token: str | None, no_browser: bool, allow_private_urls: bool
) -> None:
    """Open the web application, to upload, browse, correct and export."""
    import webbrowser
    from pathlib import Path

    import platformdirs

    from docmining.web.security import is_loopback
    from docmining.web.server import serving

    folder = Path(data).expanduser() if data else platformdirs.user_data_path("docmining", False) / "workspace"
    ports = range(_USUAL_PORT, _USUAL_PORT + 20) if port is None else range(port, port + 1)
    with serving(folder, host, ports, token, allow_private_urls) as server:
        click.echo(f"docmining is running. Open this link in your browser:\n\n    {server.link}\n")
        click.echo(f"Your collections are kept in {folder}\nKeep this window open. Press Ctrl-C to stop.")
        if not is_loopback(host):
            click.echo("Other computers can connect, without encryption. Anyone with the link has access.", err=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(server.launch_link,), daemon=True).start()
        server.run()  # returns on Ctrl-C
        stop_repeating()
