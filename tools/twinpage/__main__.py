"""`python -m twinpage`."""

from twinpage.cli import main

if __name__ == "__main__":
    main()
