from django.core.files.uploadedfile import SimpleUploadedFile

TINY = "a;cor;p;q\n" + "".join(f"{n},5;{'xyz'[n % 3]};{n % 2};{int(n > 20)}\n" for n in range(40))


def attachment(content, name="dados.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
