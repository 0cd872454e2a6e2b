"""Find which file a generated site serves at each address.

Front matter can move a page, but reading it from every page is slow. So an address is first looked up by the
files' names alone, and all the front matter is read only when that finds nothing.
"""

import re
from functools import cached_property

from twinpage.generators.profile import Generator, Matter, is_page_file
from twinpage.store.own_files import folders_of


class SiteMap:
    """The addresses of one site, such as `/guide/a.html`, and the files that are served at them."""

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._addresses: dict[str, list[str]] = {}

    def address_of(self, path: str) -> str | None:
        """Return where a file is served, or would be if it existed."""
        if self._generator.settings.paths:
            for folder in self._generator.public_folders:
                if path.startswith(folder):
                    return "/" + path.removeprefix(folder)
        if not self._generator.builds(path):
            return None
        addresses = self._read_addresses(path)
        return addresses[0] if addresses else None

    def file_at(self, address: str) -> str | None:
        """Return the file whose own address this is, or that it redirects to."""
        output = _to_output(address)
        for folder in self._generator.public_folders:
            public_file = folder + output[1:]
            if public_file in self._generator.settings.files.paths:
                return public_file
        path = self._files_by_name.get(output)
        if path and output in map(_to_output, self._read_addresses(path)):
            return path
        return self._files_by_front_matter.get(output) if self._generator.moving_keys else None

    def has_below(self, address: str) -> bool:
        """Tell whether some file is served below an address, which is given without a final `/`."""
        folder = address[1:]
        if folder in self._page_folders:
            return True
        return any(public + folder in self._public_subfolders for public in self._generator.public_folders)

    @cached_property
    def _files(self) -> list[str]:
        """The site's files. Of two at one address, the one that names its language comes last, and wins."""
        roots = self._generator.roots
        paths = [path for path in self._generator.settings.files.paths if path.startswith(roots)]
        return sorted(paths, key=lambda path: (len(path), path))

    @cached_property
    def _files_by_name(self) -> dict[str, str]:
        """The file at each address, as long as no front matter moves it."""
        files = {}
        for path in self._files:
            for address in self._generator.addresses_of(path, {}):
                files[_to_output(address)] = path
        return files

    @cached_property
    def _files_by_front_matter(self) -> dict[str, str]:
        files = {}
        for path in self._files:
            for address in self._read_addresses(path):
                files[_to_output(address)] = path
        return files

    @cached_property
    def _page_folders(self) -> set[str]:
        return folders_of(output[1:].removesuffix("/index.html") for output in self._files_by_name)

    @cached_property
    def _public_subfolders(self) -> set[str]:
        public = self._generator.public_folders
        return folders_of(path for path in self._generator.settings.files.paths if path.startswith(public))

    def _read_addresses(self, path: str) -> list[str]:
        if path not in self._addresses:
            self._addresses[path] = list(self._generator.addresses_of(path, self._read_front_matter(path)))
        return self._addresses[path]

    def _read_front_matter(self, path: str) -> Matter:
        """Return the values of the keys that can move a page. A list becomes its items, joined by spaces."""
        keys = self._generator.moving_keys
        if not (keys and is_page_file(path)):
            return {}
        from twinpage.markdown.frontmatter import matter_end  # A cached run needs no part of the parser.

        data = self._generator.settings.read(path).encode()
        front_matter = data[: matter_end(data)].decode()
        entry = rf"""(?xm)
            ^ ({"|".join(keys)}) [ ]* [:=]                # slug: a, or slug = "a"
            ( .* (?: \n (?: [ \t\]] | -[ ] ) .* )* )      # the value, with any further lines of a list
        """
        return {key: " ".join(_split_value(value)) for key, value in re.findall(entry, front_matter)}


def _split_value(value: str) -> list[str]:
    """Return the words of a YAML or TOML value, without comments, quotes and the signs of a list."""
    value = re.sub(r"\s#.*", "", value)
    return [word for word in re.findall(r"""[^\s"',\[\]]+""", value) if word != "-"]


def _to_output(address: str) -> str:
    """Return the address of the built file, so that `/a/` and `/a/index.html` are one."""
    return f"{address}index.html" if address.endswith("/") else address
