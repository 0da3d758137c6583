FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 MLDATAGEN_DATA_DIR=/data
WORKDIR /app

# Dependencies first, so that a change to the code does not install them again.
COPY requirements.txt ./
RUN grep -v '^-e' requirements.txt > pinned.txt && pip install -r pinned.txt

COPY README.md hatch_build.py manage.py pyproject.toml ./
COPY generator generator
COPY mldatagen mldatagen
COPY mldatagen_site mldatagen_site
COPY static static
COPY templates templates
# COPY keeps the modes of the clone, whose files may be readable by their owner alone.
RUN pip install --no-deps -e . && python -m compileall -q . && chmod -R u=rwX,go=rX .

RUN useradd --uid 1000 --create-home mldatagen && install -d -o mldatagen -m 700 /data
USER mldatagen
EXPOSE 8000
CMD ["mldatagen-server", "--host", "0.0.0.0"]
