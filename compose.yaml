# A school on one machine with an NVIDIA GPU. docs/deployment.md has the steps.
name: bookwarm

x-bookwarm: &bookwarm
  build: .
  restart: unless-stopped
  init: true
  # Longer than BOOKWARM_DRAIN_S, so that running answers can finish.
  stop_grace_period: 75s
  environment:
    BOOKWARM_DATABASE_URL: postgresql://bookwarm:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env, in letters and digits}@postgres/bookwarm
    BOOKWARM_STORE_URL: /store
    BOOKWARM_LLM_URL: http://vllm:8000/v1
    BOOKWARM_LOG_FORMAT: json
    # Docker passes on the requests of a proxy on the host as if they came from the network's gateway.
    FORWARDED_ALLOW_IPS: ${NETWORK:-172.29.87}.1
  env_file:
    - path: bookwarm.env
      required: false
  volumes:
    - store:/store
    - models:/data/models
  depends_on:
    postgres:
      condition: service_healthy
    vllm:
      condition: service_healthy

x-gpu: &gpu
  resources:
    reservations:
      devices:
        - driver: nvidia
          count: 1
          capabilities: [gpu]

services:
  api:
    <<: *bookwarm
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:8000:8000

  cpu-worker:
    <<: *bookwarm
    command: [worker, --queues, cpu]
    healthcheck:
      disable: true

  gpu-worker:
    <<: *bookwarm
    build:
      context: .
      args:
        DEVICE: cuda
    command: [worker, --queues, gpu, --device, cuda]
    deploy: *gpu
    healthcheck:
      disable: true

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: bookwarm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, bookwarm]
      interval: 5s
      start_period: 1m

  vllm:
    image: vllm/vllm-openai:${VLLM_VERSION:-latest}
    restart: unless-stopped
    ipc: host
    entrypoint: [vllm, serve]
    command:
      - ${VLLM_MODEL:-HuggingFaceTB/SmolLM3-3B}
      - --enable-prompt-tokens-details
      - --scheduling-policy=priority
      # The rest is for the GPU worker.
      - --gpu-memory-utilization=0.8
    deploy: *gpu
    volumes:
      - vllm-models:/root/.cache/huggingface
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 30m

networks:
  default:
    ipam:
      config:
        - subnet: ${NETWORK:-172.29.87}.0/24
          gateway: ${NETWORK:-172.29.87}.1

volumes:
  database:
  store:
  models:
  vllm-models:
