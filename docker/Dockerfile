# From the top of the checkout:
#   docker build -f docker/Dockerfile -t osa .
#   docker run -p 127.0.0.1:8000:8000 -v osa-data:/data osa
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/osa && /opt/osa/bin/pip install --no-cache-dir --constraint /source/requirements/run.txt "/source[redis]"

FROM python:3.13-slim
COPY --from=build /opt/osa /opt/osa
RUN useradd --uid 10001 --create-home osa && install -d -o osa -m 700 /data
USER 10001
ENV PATH=/opt/osa/bin:$PATH OSA_DATA_DIR=/data PYTHONUNBUFFERED=1 NUMBA_CACHE_DIR=/home/osa/kernels
RUN python -c "from osa.runner.run import warm; warm()"
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["osa"]
CMD ["serve", "--host", "0.0.0.0"]
