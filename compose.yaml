services:
  bot:
    build: .
    env_file: .env
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 15s

volumes:
  data:
