FROM python:3.13-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements-dev.txt "/src[postgres]" \
    && useradd --system --uid 10001 lab \
    && install --directory --owner lab /data

USER lab
ENV BACKPROP_LAB_HOST=0.0.0.0 BACKPROP_LAB_PORT=8000 BACKPROP_LAB_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=3s CMD ["python", "-c", \
    "import os, urllib.request as r; r.urlopen(f\"http://127.0.0.1:{os.environ['BACKPROP_LAB_PORT']}/healthz\")"]
ENTRYPOINT ["backprop-lab"]
