"""`twinpage land`: the gate, the pull request and its merge.

The command is run twice. The first run (`preparing`) judges the branch (`gate`), commits what it can fix
(`autofix`), opens the pull request, and prints a confirmation token. The second run (`confirming`) is given
that token, and merges only if nothing has changed since. Both start in `land`, which first finds the
repository on the forge (`route`) and the pull request in it (`target`).
"""
