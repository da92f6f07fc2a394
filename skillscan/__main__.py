import sys

if __name__ == "__main__":
    # `python -m` puts the working folder first on the path, and that folder may be the skill under audit.
    if not sys.flags.safe_path:
        del sys.path[0]

    from skillscan.cli import main

    main(prog_name="skillscan")
