"""nc, ncat and telnet: standard input goes to a socket, and the answer to standard output."""

import getopt
import socket
import subprocess
import sys


def main(words):
    pairs, operands = getopt.gnu_getopt(words, "46CNdklnuvzc:e:i:p:q:s:w:", ["ssl", "send-only", "udp", "exec="])
    options = dict(pairs)
    kind = socket.SOCK_DGRAM if "-u" in options or "--udp" in options else socket.SOCK_STREAM
    connection = socket.socket(type=kind)
    if "-l" in options:
        connection.bind(("", int(options.get("-p") or operands[-1])))
        connection.listen()
        connection = connection.accept()[0]
    else:
        connection.connect((operands[0], int(operands[1]) if operands[1:] else 23))
    if program := options.get("-e") or options.get("-c") or options.get("--exec"):
        subprocess.run(program, shell=True, stdin=connection, stdout=connection, stderr=connection)
    elif "-z" not in options:
        while chunk := sys.stdin.buffer.read1(8192):
            connection.sendall(chunk)
        connection.settimeout(0.2)
        try:
            sys.stdout.buffer.write(connection.recv(65536))
        except OSError:
            pass


main(sys.argv[1:])
