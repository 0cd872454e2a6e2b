      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install twinpage
        shell: bash
        env:
          # twinpage's git URL as pip takes it, git+https://HOST/PATH@COMMIT.
          # It stands here because a fork's pull request is given no repository variables.
          TWINPAGE_SOURCE: "%SOURCE%"
        run: |
          # A bare name would install whatever a package index has under it.
          if [[ "$TWINPAGE_SOURCE" != */* ]]; then
            echo "::error::In this workflow, set TWINPAGE_SOURCE to twinpage's git URL: git+https://HOST/PATH@COMMIT"
            exit 2
          fi
          python -I -m venv "$RUNNER_TEMP/twinpage"
          "$RUNNER_TEMP/twinpage/bin/pip" install --quiet --disable-pip-version-check -- "$TWINPAGE_SOURCE"
