from support.gitea import gitea
from support.github import github
from support.landing import hosted

__all__ = ["gitea", "github", "hosted"]
