import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.trees.M5P;
import weka.core.Instances;
import weka.core.converters.CSVLoader;

/** M5P's held-out predictions, with its default settings. */
public class HeldOutM5P {
  public static void main(String[] arguments) throws Exception {
    CSVLoader loader = new CSVLoader();
    loader.setNoHeaderRowPresent(true);
    loader.setSource(new File("table.csv"));
    Instances table = loader.getDataSet();
    table.setClassIndex(table.numAttributes() - 1);
    List<String> lines = new ArrayList<>();
    for (String partition : Files.readAllLines(Path.of("folds.csv"))) {
      String[] folds = partition.split(","), predicted = new String[folds.length];
      for (String fold : Arrays.stream(folds).distinct().toList()) {
        Instances training = new Instances(table, folds.length);
        for (int row = 0; row < folds.length; row++) {
          if (!folds[row].equals(fold)) training.add(table.get(row));
        }
        M5P model = new M5P();
        model.buildClassifier(training);
        for (int row = 0; row < folds.length; row++) {
          if (folds[row].equals(fold)) predicted[row] = "" + model.classifyInstance(table.get(row));
        }
      }
      lines.add(String.join(",", predicted));
    }
    Files.write(Path.of("predicted.csv"), lines);
  }
}
