using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace AtlasEditor
{
    static class Launcher
    {
        public static void Open(IEnumerable<string> paths)
        {
            string[] command = Command();
            // Mono ignores ProcessStartInfo.ArgumentList.
            string arguments = string.Join(" ", command.Skip(1).Concat(paths).Select(Quoted));
            var start = new ProcessStartInfo(command[0], arguments) { UseShellExecute = false };
            Process.Start(start).Dispose();
        }

        static string Quoted(string word)
        {
            // No path on Windows holds a quote, but a last backslash would escape ours.
            if (Path.DirectorySeparatorChar == '\\')
                return "\"" + word.TrimEnd('\\') + "\"";
            return "\"" + word.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
        }

        // "atlas-editor integrate install" writes this file: a comment, then an argument a line.
        static string[] Command()
        {
            string file = Path.Combine(DataFolder(), "atlas-editor", "command.txt");
            string[] words = File.Exists(file) ? File.ReadAllLines(file) : new string[0];
            return words.Length > 1 ? words.Skip(1).ToArray() : new[] { "atlas-editor", "--" };
        }

        static string DataFolder()
        {
            string home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            // Mono reports macOS as Unix.
            if (Directory.Exists("/System/Library/CoreServices"))
                return Path.Combine(home, "Library", "Application Support");
            return Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData);
        }
    }
}
