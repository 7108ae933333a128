import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.view.ViewMetadataParser;

/** Loads each metadata file in a folder as Iceberg does, and prints how many it could. */
public class ParseMetadata {
    public static void main(String[] arguments) throws Exception {
        int count = 0;
        try (var files = Files.newDirectoryStream(Path.of(arguments[0]))) {
            for (Path file : files) {
                String json = Files.readString(file);
                try {
                    if (json.contains("\"view-uuid\"")) {
                        ViewMetadataParser.fromJson(json);
                    } else {
                        TableMetadataParser.fromJson(json).snapshots();
                    }
                    count++;
                } catch (RuntimeException e) {
                    System.err.println(e + " in " + json);
                }
            }
        }
        System.out.println(count);
    }
}
