worker: python main.py
