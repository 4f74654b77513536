// Behaves as the first word of its input says.
package main

import "fmt"

func recurse(depth int) int {
	if depth == 0 {
		return 0
	}
	return recurse(depth-1) + 1
}

func main() {
	var mood string
	var number int
	fmt.Scan(&mood, &number)
	switch mood {
	case "double":
		fmt.Println(2 * number)
	case "recurse":
		fmt.Println(recurse(number))
	case "allocate":
		bytes := make([]byte, number<<20)
		for at := 0; at < len(bytes); at += 1024 {
			bytes[at] = 1
		}
		fmt.Println(bytes[0])
	case "spin":
		for {
		}
	default:
		panic("crash")
	}
}
