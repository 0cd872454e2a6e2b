site_name: twinpage
site_description: Keep docs and their translations in step, block by block.
# The Pages workflow sets the public address. The repository's comes from the git remote.
site_url: !ENV [SITE_URL, null]

theme:
  name: material
  icon:
    logo: material/book-open-page-variant

# There is no `nav`: the plugin lists every page under docs/, in both languages.
plugins:
  - twinpage:
      default_language: en

validation:
  anchors: warn
  unrecognized_links: warn
