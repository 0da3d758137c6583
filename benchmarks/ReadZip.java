import java.io.OutputStream;
import java.util.Collections;
import java.util.zip.*;

/** Reads every member of a zip, and checks its size and checksum. */
public class ReadZip {
    public static void main(String[] arguments) throws Exception {
        try (ZipFile zip = new ZipFile(arguments[0])) {
            for (ZipEntry member : Collections.list(zip.entries())) {
                var text = new CheckedInputStream(zip.getInputStream(member), new CRC32());
                long size = text.transferTo(OutputStream.nullOutputStream());
                if (size != member.getSize() || text.getChecksum().getValue() != member.getCrc()) {
                    throw new ZipException(member.getName() + " is damaged");
                }
            }
        }
        System.out.println("Java: every checksum is right");
    }
}
