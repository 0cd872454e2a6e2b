"""Which file a generated site serves at each address."""

import re
from functools import cached_property

from twinpage.generators.profile import Generator, Matter, is_page_file
from twinpage.store.own_files import folders_of


class SiteMap:
    """The addresses of one site. Front matter can move a page, but is read in full only after a miss."""

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._addresses: dict[str, list[str]] = {}

    def address_of(self, path: str) -> str | None:
        """Return where a file is served, or would be if it existed."""
        for folder in self._generator.public_folders if self._generator.settings.paths else ():
            if path.startswith(folder):
                return "/" + path.removeprefix(folder)
        return next(iter(self._addresses_of(path)), None) if self._generator.builds(path) else None

    def file_at(self, address: str) -> str | None:
        """Return the file whose own address this is, or that it redirects to."""
        key = _output(address)
        for folder in self._generator.public_folders:
            if (path := folder + key[1:]) in self._generator.settings.files.paths:
                return path
        usual = self._by_name.get(key)
        if usual and key in map(_output, self._addresses_of(usual)):
            return usual
        return self._by_matter.get(key) if self._generator.moving_keys else None

    def has_below(self, folder: str) -> bool:
        """Whether some file is served below an address, which is given without a final `/`."""
        public = (each + folder[1:] for each in self._generator.public_folders)
        return folder[1:] in self._folders or any(each in self._public_folders for each in public)

    @cached_property
    def _files(self) -> list[str]:
        """Of two files at one address, the one that names its language comes last, and wins."""
        roots = self._generator.roots
        paths = (path for path in self._generator.settings.files.paths if path.startswith(roots))
        return sorted(paths, key=lambda path: (len(path), path))

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {
            _output(each): path for path in self._files for each in self._generator.addresses_of(path, {})
        }

    @cached_property
    def _by_matter(self) -> dict[str, str]:
        return {_output(each): path for path in self._files for each in self._addresses_of(path)}

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(address[1:].removesuffix("/index.html") for address in self._by_name)

    @cached_property
    def _public_folders(self) -> set[str]:
        public = self._generator.public_folders
        return folders_of(path for path in self._generator.settings.files.paths if path.startswith(public))

    def _addresses_of(self, path: str) -> list[str]:
        if path not in self._addresses:
            self._addresses[path] = list(self._generator.addresses_of(path, self._matter(path)))
        return self._addresses[path]

    def _matter(self, path: str) -> Matter:
        """A list is given as its items with spaces between."""
        keys = self._generator.moving_keys
        if not (keys and is_page_file(path)):
            return {}
        from twinpage.markdown.frontmatter import matter_end  # a cached run needs no part of the parser

        data = self._generator.settings.read(path).encode()
        matter = data[: matter_end(data)].decode()
        entries = re.findall(rf"(?m)^({'|'.join(keys)}) *[:=](.*(?:\n(?:[ \t\]]|- ).*)*)", matter)
        return {key: " ".join(_words(value)) for key, value in entries}


def _words(value: str) -> list[str]:
    value = re.sub(r"\s#.*", "", value)
    return [word for word in re.findall(r"""[^\s"',\[\]]+""", value) if word != "-"]


def _output(address: str) -> str:
    return f"{address}index.html" if address.endswith("/") else address
