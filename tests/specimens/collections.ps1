[Collections.ArrayList](1, 'a')
[Collections.Generic.List[int]](1, 2)
[Collections.ObjectModel.Collection[string]]('a', 'b')
([Collections.Generic.List[int]](1, 2)).AsReadOnly()
[Collections.Specialized.StringCollection]::new()
[int[,]]::new(2, 3)
[hashtable]::new()
[ordered]@{ a = 1 }
[Collections.SortedList]@{ b = 1; a = 2 }
[Collections.Generic.Dictionary[string, int]]@{ a = 1 }
[Collections.Generic.Dictionary[string, int]]::new([StringComparer]::OrdinalIgnoreCase)
[Collections.Generic.SortedDictionary[string, int]]@{ b = 1; a = 2 }
[Collections.Generic.SortedList[string, int]]@{ b = 1; a = 2 }
[Collections.Concurrent.ConcurrentDictionary[string, int]]@{ a = 1 }
@{ a = 1 }.Keys
@{ a = 1 }.Values
([ordered]@{ a = 1 }).Keys
@{ a = 1 }.GetEnumerator()
(1, 2).GetEnumerator()
[Collections.DictionaryEntry]::new('a', 1)
[Collections.Generic.KeyValuePair[string, int]]::new('a', 1)
[Tuple]::Create(1, 'a')
[Tuple]::Create(1, @{ a = 1 })
[Collections.Generic.HashSet[string]]('a', 'b')
[Collections.Generic.SortedSet[int]](2, 1)
[Collections.Queue](1, 2)
[Collections.Stack](1, 2)
[Collections.Generic.Queue[int]](1, 2)
[Collections.Generic.Stack[int]](1, 2)
[Collections.Concurrent.ConcurrentQueue[int]](1, 2)
[Collections.Concurrent.ConcurrentStack[int]](1, 2)
[Collections.Concurrent.ConcurrentBag[int]](1, 2)
[Collections.Generic.LinkedList[int]]::new([int[]](1, 2))
[Collections.Generic.LinkedList[int]]::new([int[]](1, 2)).First
[StringComparer]::Ordinal
[Linq.Enumerable]::OrderBy([int[]](2, 1), [Func[int, int]] { $args[0] })
[Linq.Enumerable]::GroupBy([int[]](2, 1), [Func[int, int]] { $args[0] })
[DBNull]::Value
[Data.DataColumn]::new('Name', [int])
[Data.DataTable]::new('Hosts')
[Data.DataTable]::new().Columns
[Data.DataTable]::new().Rows
[Data.DataTable]::new().NewRow()
[Data.DataTable]::new().DefaultView
[Data.DataTable]::new().Rows.Add().Table.DefaultView[0]
[Data.DataSet]::new()
[Data.DataSet]::new().Tables
(1, 1 | Group-Object)
(1, 1 | Group-Object -NoElement)
(1, 2 | Measure-Object -Sum)
('a', 'b' | Measure-Object -Maximum)
('a b' | Measure-Object -Word)
([pscustomobject]@{ a = 1 } | Get-Member a)
([pscustomobject]@{ a = 1 } | Format-Table)
[Collections.Generic.Comparer[int]]::Default
([Collections.Generic.Dictionary[string, int]]@{ a = 1 }).Keys
[ValueTuple]::Create(1, 'a')
[Collections.BitArray]::new([byte[]]5)
[Collections.Generic.PriorityQueue[string, int]]::new()
[Collections.Specialized.StringDictionary]::new()
[Collections.Specialized.ListDictionary]::new()
[Collections.Specialized.HybridDictionary]::new($true)
[Data.Common.DbConnectionStringBuilder]::new()
[Collections.ObjectModel.ObservableCollection[int]](1, 2)
([ordered]@{ a = 1 }).AsReadOnly()
