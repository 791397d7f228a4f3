from knobeln_cli.workers import cores as cores
