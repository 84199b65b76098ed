"""Store the analyses of all the examples again, with the real models: python -m tools.examples"""

from probing.sentence import examples, language_examples, rewire_examples

if __name__ == "__main__":
    for module in (examples, language_examples, rewire_examples):
        module.write_store()
        print(module.STORED)
