from tests.fakes.fresh_install import bare, claude, discord, slack  # noqa: F401
