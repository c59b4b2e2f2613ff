# PostgreSQL, two servers and nginx, at https://LAB_HOST/lab/. See docs/operators.md.
name: backprop-lab

x-lab: &lab
  build: .
  restart: unless-stopped
  init: true
  environment:
    BACKPROP_LAB_DATABASE_URL: postgresql://lab@db/lab
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    BACKPROP_LAB_TEACHER_KEY: ${BACKPROP_LAB_TEACHER_KEY:?choose a key of 12 characters or more}
    BACKPROP_LAB_ALLOWED_HOST: ${LAB_HOST:-localhost}
    BACKPROP_LAB_ROOT_PATH: /lab
    # The servers publish no port, so only these containers can reach them.
    BACKPROP_LAB_TRUSTED_PROXY: 172.29.87.0/24
  depends_on:
    db:
      condition: service_healthy

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: lab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lab]
      interval: 2s
      retries: 30

  # nginx looks their names up once, so they keep their addresses.
  lab1:
    <<: *lab
    networks:
      default:
        ipv4_address: 172.29.87.11

  lab2:
    <<: *lab
    networks:
      default:
        ipv4_address: 172.29.87.12

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - "443:443"
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ${TLS_DIR:?name the folder that holds cert.pem and key.pem}:/etc/nginx/tls:ro
    depends_on: [lab1, lab2]

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.87.0/24
          ip_range: 172.29.87.128/25

volumes:
  database:
