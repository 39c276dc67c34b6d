# cpu or cuda. Torch's CUDA wheels bring their own libraries, so the two differ only in that package.
ARG DEVICE=cpu

FROM python:3.11-slim AS base
ENV PATH=/opt/bookwarm/bin:$PATH PIP_NO_CACHE_DIR=1

FROM base AS for-cpu
ENV TORCH_INDEX=https://download.pytorch.org/whl/cpu

FROM base AS for-cuda
ENV TORCH_INDEX=https://pypi.org/simple

FROM for-${DEVICE} AS build
WORKDIR /src
COPY constraints.txt .
RUN python -m venv /opt/bookwarm \
    && pip install --index-url "$TORCH_INDEX" "$(grep '^torch==' constraints.txt)"
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
COPY . .
RUN pip install -c constraints.txt ".[postgres,s3,traces]" && bookwarm build-kernels

FROM base
# Tesseract's languages besides English, as in "fra jpn".
ARG OCR_LANGUAGES=""
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 tesseract-ocr \
        libreoffice-writer-nogui libreoffice-impress-nogui libreoffice-math-nogui \
        fonts-crosextra-carlito fonts-crosextra-caladea fonts-liberation \
        $(for language in $OCR_LANGUAGES; do echo "tesseract-ocr-$language"; done) \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 bookwarm \
    && install -d -o bookwarm /data /data/models /store
COPY --from=build /opt/bookwarm /opt/bookwarm

USER 10001
WORKDIR /data
ENV BOOKWARM_DATA_DIR=/data/library HF_HOME=/data/models
VOLUME /data
EXPOSE 8000
# Not /readyz: a proxy would then hide a server that is usable while its models download.
HEALTHCHECK --start-period=1m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["bookwarm"]
CMD ["serve", "--host", "0.0.0.0"]
