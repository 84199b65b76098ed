# A shared dashboard on port 8501: see docs/sharing.md. Its log gives the link, with the key.
# The key is made when a container first starts, so no image holds one. PROBING_KEY sets it.
FROM python:3.11-slim

ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 UV_SYSTEM_PYTHON=1
WORKDIR /source
COPY requirements.txt .
# The usual build of torch brings gigabytes of CUDA.
RUN pip install --no-cache-dir uv==0.13.15 && uv pip install --torch-backend cpu -r requirements.txt
COPY . .
RUN uv pip install --no-deps . && rm -r build

# Hugging Face Spaces runs a container as user 1000.
RUN useradd --create-home --uid 1000 parsescope
USER 1000
ENV HOME=/home/parsescope
WORKDIR /home/parsescope
# This fetches the default model, and fails the build if it cannot read a sentence.
RUN probing sentence "The model is in this image."

ENV PROBING_SHARED=1 STREAMLIT_SERVER_HEADLESS=true STREAMLIT_BROWSER_SERVER_ADDRESS=localhost
EXPOSE 8501
# The check follows STREAMLIT_SERVER_PORT and STREAMLIT_SERVER_BASE_URL_PATH, as the server does.
HEALTHCHECK --start-period=60s CMD ["python", "-m", "probing.server.health"]
CMD ["probing", "app"]
