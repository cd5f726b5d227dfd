"""`python -m tdgen`."""

from tdgen.cli.main import run

if __name__ == "__main__":
    run()
